<?xml version="1.0" encoding="utf-8"?>
 <EInvoice>
 <Header><EIid>26992000000000470501</EIid><InherentLabel>
 <InIssuType><LabelCode>Y</LabelCode></InIssuType>
 <GeneralOrSpecialVAT><LabelName>普通发票</LabelName></GeneralOrSpecialVAT>
 </InherentLabel></Header>
 <EInvoiceData>
 <SellerInformation><SellerIdNum>91990100MA0T103750</SellerIdNum>
 <SellerName>云岫市澜序精密机械有限公司</SellerName></SellerInformation>
 <BuyerInformation><BuyerIdNum>91110101MA0000005L</BuyerIdNum>
 <BuyerName>云岫市青禾商贸有限公司</BuyerName></BuyerInformation>
 <BasicInformation><TotalAmWithoutTax>254867.26</TotalAmWithoutTax>
 <TotalTaxAm>33132.74</TotalTaxAm>
 <TotalTax-includedAmount>288000.00</TotalTax-includedAmount>
 <TotalTax-includedAmountInChinese>贰拾捌万捌仟元整</TotalTax-includedAmountInChinese>
 </BasicInformation>
 <IssuItemInformation><ItemName>*通用设备*封箱机</ItemName><Amount>254867.26</Amount>
 <TaxRate>0.13</TaxRate><ComTaxAm>33132.74</ComTaxAm></IssuItemInformation>
 <AdditionalInformation><Remark></Remark></AdditionalInformation>
 </EInvoiceData>
 <TaxSupervisionInfo><InvoiceNumber>26992000000000470501</InvoiceNumber>
 <IssueTime>2026-05-21</IssueTime></TaxSupervisionInfo>
 </EInvoice>
 